"""Which words mark one part of a corpus (Monroe, Colaresi and Quinn, 2008, section 3.5.1)."""

import math


def weighted_log_odds(own: int, own_total: int, rest: int, rest_total: int) -> float:
    """The z-score of a word's log-odds in one part against the rest, with both as the prior."""
    prior, prior_total = own + rest, own_total + rest_total
    if prior == prior_total:
        return 0.0
    ours, theirs = own + prior, rest + prior
    odds = ours / (own_total + prior_total - ours), theirs / (rest_total + prior_total - theirs)
    return math.log(odds[0] / odds[1]) / math.sqrt(1 / ours + 1 / theirs)
