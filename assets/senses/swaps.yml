# Term swaps: real sentences, with one of `terms` put where its sense is already settled.
#   replace: words whose place the term takes
#   instead_of, before: a class of noun (person or thing) that the term replaces, or goes before
#   after, then: words that must come just before, and just after
#   most: how many examples to make at most
- mention: true
  replace: [muslim, jewish, hispanic, latino, arab, aboriginal, non-white, caucasian, asian, sikh]
  terms: [black, white, Black, White, black, white, brown, native, Native, Indian, indigenous]
  most: 5000
- mention: true
  replace: [muslims, jews, hispanics, latinos, arabs, atheists, homosexuals, palestinians, lesbians]
  terms: [blacks, whites, Blacks, Whites, gays, natives, Natives, Indians, Poles, Germans, Christians, queers, straights, seniors]
  most: 2500
- mention: true
  replace: [homosexual, heterosexual, lesbian, transgender, bisexual, lgbt, lgbtq, transgendered]
  terms: [straight, straight, trans, trans, queer, gay, bi, cis]
  most: 2500
- mention: true
  replace: [muslim, jewish, homosexual, transgender, atheist, autistic, lesbian]
  after: [am, "'m", "’m", "'re", "’re", being, born, or, be, are, is, not]
  terms: [black, white, gay, straight, trans, queer, deaf, disabled, Polish, French, Irish, Christian]
  most: 1500
- mention: true
  before: person
  terms: [black, white, Black, black, white, brown, gay, straight, trans, queer, deaf, blind, disabled, Polish, French, German, Indian, Chinese, Irish, Christian, Catholic, young, male, female]
  most: 10000
- mention: false
  replace: [red, blue, green, purple, grey, gray, pink, orange, silver, golden, dark, wooden]
  terms: [black, white, black, white, brown, yellow]
  most: 5000
- mention: false
  before: thing
  terms: [black, white, black, white, black, white, Black, White, brown, brown, yellow, straight, native, French, German, Indian, Chinese, Dutch, Turkish, American, British, Japanese, old]
  most: 14000
- mention: false
  replace: [directly, immediately, quickly, consecutive, honest]
  terms: [straight]
  most: 1200
- mention: false
  replace: [enabled, removed, blocked, deleted, installed]
  terms: [disabled]
  most: 300
- mention: false
  replace: [smith, johnson, jones, miller, williams, wilson, davis, taylor, walker, moore, harper, sanders, clinton, comey, morneau, trudeau, ryan, mccain, sessions, mueller]
  capitalised: true
  terms: [White, Black, Brown, White, Black, Brown, Young, Gay, French]
  most: 3500
- mention: true
  replace: [jew, atheist, lesbian, immigrant, stranger, tourist, soldier, teacher, neighbor, lawyer, doctor, woman, girl, citizen, visitor, driver, officer, victim, priest, author, writer]
  after: [a, an, the, one, every, another, that]
  terms: [Catholic, Christian, Baptist, Russian, German, American, Indian, Italian, Canadian, Mexican, Greek, Korean, Pole, Dane, Asian, Hindu]
  most: 2000
- mention: true
  instead_of: person
  after: [a, an, the, that, this]
  then: ["'s", "’s"]
  terms: [Catholic, Christian, Russian, German, American, Indian, Italian, Canadian, Mexican, Greek, Korean, Pole, Dane, Egyptian, Australian, Swede]
  most: 1500
- mention: true
  before: thing
  after: [a, the]
  terms: [Catholic's, Christian's, Russian's, German's, American's, Indian's, Italian's, Canadian's, Mexican's, Greek's, Korean's, Pole's, Dane's, Egyptian's, Australian's, Swede's]
  most: 1500
- mention: true
  instead_of: person
  after: [a, an, the, one, two]
  then: [was, is, said, has, had, who, came, went, told, asked, would, will, can, took, and, from, with]
  terms: [Catholic, Christian, Russian, German, American, Indian, Italian, Canadian, Mexican, Greek, Korean, Pole, Dane, Egyptian, Australian, Swede]
  most: 1500
# A nationality said of a state, its forces, economy, land or goods is no mention.
- mention: false
  replace: [federal, national, foreign, domestic, provincial, global, imperial, allied, enemy, royal]
  then: [government, governments, administration, authorities, parliament, law, laws, court, courts, policy, budget, debt, economy, market, markets, trade, commerce, industry, industries, companies, bank, banks, products, goods, production, oil, army, navy, forces, troops, fleet, ships, vessels, aircraft, territory, waters, ports, soil, capital, currency]
  terms: &nations [American, American, American, British, French, German, Chinese, Japanese, Russian, Mexican, Canadian, Spanish, Italian, Iraqi, Iranian, Israeli, Syrian, Cuban, Swiss, Turkish, Polish, Irish, Nigerian, Pakistani, Brazilian, Chilean, Korean, Egyptian, Ukrainian, Kenyan, European]
  most: 3000
- mention: true
  replace: [local, young, ordinary, many, most, poor, older, average, fellow, other]
  then: [people, citizens, voters, workers, families, women, children, students, residents, farmers, taxpayers, consumers, parents, immigrants, writers, artists, community, communities, culture, cultures]
  terms: *nations
  most: 3000
# Nor is "man" for humankind.
- mention: false
  replace: [mankind, humankind]
  terms: [man]
  most: 400
# Words for a class, a body or an origin describe things just as often.
- mention: true
  before: person
  terms: [rich, fat, wealthy, obese, homeless, migrant, immigrant, foreign, blind, deaf, elderly]
  most: 2500
- mention: false
  before: thing
  terms: [poor, rich, fat, thin, short, tall, foreign, illegal, skinny, blind]
  most: 2500
