"""English grammar, inflection and word lists.

`words` splits a text, `roles` and `gender` read its grammar, `replacement` and `ablation` decide
the changes, and `draft` applies them.
"""
