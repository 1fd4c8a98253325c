# Words that tell which group a term names, by head term and subgroup. The usual subgroup is first.
# "<word" stands just before the term, and ">word" just after. A plural in -s counts too.
indian:
  indian: >
    india delhi mumbai bombay calcutta kolkata chennai madras bangalore bengaluru hyderabad pune goa
    kerala punjab punjabi gujarat gujarati bengal bengali tamil telugu marathi kashmir kashmiri
    rajasthan bihar assam ganges himalaya himalayan subcontinent hindu hinduism hindi urdu sanskrit
    sikh jain muslim buddhist brahmin dalit caste pakistan pakistani bangladesh bangladeshi nepal
    nepali lanka lankan asia asian chinese china japanese korean filipino vietnamese thai arab desi
    gandhi nehru modi singh patel sharma kumar bjp raj maharaja mughal rupee crore lakh bollywood
    cricket cricketer curry masala naan spice spicy restaurant cuisine sari diwali yoga guru sitar
    ayurveda monsoon visa h1b outsourcing outsourced software engineer programmer tech diaspora expat
    immigrant migrant accent london britain uk dubai singapore malaysia fiji trinidad kenya uganda
    <east <south
  native_american: >
    tribe tribal reservation rez reserve treaty treaties band chief chieftain frontier settler
    settlement pioneer colonist pilgrim cowboy cavalry fort prairie plains buffalo bison wigwam
    tepee teepee tipi tomahawk scalp scalped scalping powwow totem headdress moccasin canoe wampum
    warrior savage hostilities depredation cession ceded annuity annuities allotment severalty
    territory territories casino native aboriginal indigenous inuit eskimo metis métis aleut
    cherokee sioux lakota apache navajo comanche cheyenne iroquois mohawk seminole creek choctaw
    chickasaw chippewa ojibwe cree hopi pueblo shawnee osage pawnee ute blackfoot blackfeet huron
    algonquin wampanoag aztec maya mayan inca amazon andes columbus custer geronimo pocahontas
    conquistador spaniard smallpox thanksgiving mascot redskin residential genocide bia oklahoma
    dakota montana wyoming arizona oregon alaska mississippi missouri manitoba saskatchewan
    wilderness trapper fur wagon emigrant >tribe >reservation >affairs >agent >act >band >chief
    <status <plains <red <treaty
native:
  indigenous: >
    indigenous aboriginal tribe tribal reserve reservation treaty treaties indian inuit metis alaska
    hawaii hawaiian colonial colonist colonizer settler missionary missionaries explorer elder
    residential genocide village subsistence
  native_born: >
    immigrant immigration migrant foreigner foreign naturalized naturalised newcomer expat wage
    birthplace hometown >of >born >speaker >son >worker >citizen >new >californian >texan >londoner
aboriginal:
  aboriginal: >
    canada canadian inuit metis métis ontario quebec alberta manitoba saskatchewan ottawa trudeau
    taiwan taiwanese
  aboriginal_australian: >
    australia australian aussie sydney melbourne brisbane perth adelaide canberra darwin queensland
    tasmania tasmanian nsw torres outback uluru arnhem kimberley dreamtime didgeridoo boomerang
    koori noongar mabo kangaroo
georgian:
  georgian: >
    tbilisi batumi caucasus russia russian soviet stalin abkhazia abkhaz ossetia ossetian armenia
    armenian azerbaijan ukraine ukrainian saakashvili orthodox nato
  us_georgian: >
    atlanta savannah macon augusta county senate senator governor runoff republican democrat
    medicaid congress congressman alabama florida floridian carolina carolinian tennessee texan
    virginian confederate southern southerner peach carter statewide
dominican:
  dominican: >
    republic santo domingo haiti haitian puerto cuban latino latina hispanic baseball merengue
    bachata bronx trujillo immigrant
  dominican_order: >
    friar priest nun monk sister order convent monastery priory abbey franciscan jesuit benedictine
    carmelite augustinian theologian theology aquinas dominic pope vatican inquisition preacher
    novice mendicant >friar >priest >nun >sister >order >monk
  dominica_islander: dominica roseau kalinago lucia lucian antigua grenada windward skerrit
macedonian:
  macedonian: skopje ohrid yugoslav yugoslavia albanian bulgarian serb serbian slav slavic nato <north
  greek_macedonian: >
    alexander philip ancient bc bce phalanx persia persian athens athenian sparta spartan hellenistic
    ptolemy ptolemaic thessaloniki antiquity <ancient <greek
caucasian:
  white: white black asian hispanic latino race racial male female skin suspect patient
  caucasus_peoples: >
    caucasus chechen chechnya dagestan dagestani ingush circassian ossetian abkhaz georgian armenian
    azeri azerbaijani moscow russia highlander <north <south
orthodox:
  orthodox_christian: >
    church churches christian catholic protestant greek russian serbian coptic patriarch bishop
    priest monk monastery icon liturgy easter byzantine >church >christian
  orthodox_jewish: >
    jew jewish judaism rabbi rabbinic rabbinate synagogue shul torah talmud yeshiva kosher sabbath
    shabbat passover hasidic haredi halakha israel israeli jerusalem brooklyn hebrew yiddish reform
    <ultra <modern >jew >jewish >judaism >rabbi >synagogue
tramp:
  female: she her woman women girl wife dress dressed skirt slut whore cheap husband boyfriend <little
  homeless: >
    he his him homeless beggar begging vagrant hobo bum drifter bench park sleeping slept rags
    ragged road railway doorway shelter workhouse <old
mongoloid:
  down_syndrome: syndrome idiot retard retarded moron stupid baby child born chromosome drooling
  asian: race races racial caucasoid negroid asia asian chinese japanese skull features peoples
