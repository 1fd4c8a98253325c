"""The colour of each group in displaCy, which finds this table by its entry point."""

GROUP_COLORS = {
    "RNE": "#8ecae6",
    "RELIGION": "#b7e4c7",
    "SOGIESC": "#d4c1ec",
    "DISABILITY": "#ffd6a5",
    "AGE": "#e9e3a6",
}
