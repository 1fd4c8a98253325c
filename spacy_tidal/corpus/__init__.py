"""What every task runs on: its input, its pipeline, and the processes or cluster that do the work.

pipeline = Pipeline(nlp, lexicon=lexicon, language=language)
corpus = Corpus(texts, pipeline, text_column, reading, outputs=[output])
items = corpus.parse(lambda row, text: text)
for text, result in Workers(jobs).each(function, items, pipeline, progress=corpus.progress()):
    ...
"""

from .corpus import Column, Corpus, Output, Reading, Texts, as_path, open_table
from .loading import Pipeline, PipelineSource
from .progress import Progress
from .rows import Rows
from .workers import Workers

__all__ = [
    "Column",
    "Corpus",
    "Output",
    "Pipeline",
    "PipelineSource",
    "Progress",
    "Reading",
    "Rows",
    "Texts",
    "Workers",
    "as_path",
    "open_table",
]
