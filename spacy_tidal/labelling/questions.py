"""The two jobs and their questions, by the names that tasks take out and exports bring back."""

IDENTITIES, TOXICITY, ATTACK = "identities", "toxicity", "identity_attack"
NOT_TOXIC, NOT_SURE = "NOT TOXIC", "NOT SURE"
TOXICITY_CHOICES = ("VERY TOXIC", "TOXIC", NOT_SURE, NOT_TOXIC)
ATTACK_CHOICES = ("YES", "NO", NOT_SURE)
# Prodigy's choice interface has no follow-up question, so each option answers both.
JOINER = " / "
