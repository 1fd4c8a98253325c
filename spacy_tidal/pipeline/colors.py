"""The colour of each group in displaCy, which finds this table by its entry point."""

GROUP_COLORS = {
    "RNE": "#8ecae6",
    "RELIGION": "#b7e4c7",
    "SOGIESC": "#d4c1ec",
    "DISABILITY": "#ffd6a5",
    "AGE": "#e9e3a6",
    "MIGRATION": "#a8e6e2",
    "CLASS": "#f4b6c2",
    "BODY": "#dcc7aa",
    "OCCUPATION": "#c5cdf5",
    "FAMILY": "#f7cfee",
    "POLITICS": "#cfd8dc",
}
