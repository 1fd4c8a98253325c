# The baseline of `compare-detectors`: a pattern of word forms for each Civil Comments column.
LGBTQ: gays?|lesbians?|homosexual\w*|transgender\w*|bisexual\w*|lgbt\w*
muslim: muslims?|islam\w*|moslems?
other_religions: jews?|jewish|judaism|hindu\w*|buddhis\w+|atheis\w+
black: blacks?|african.americans?
white: whites?
