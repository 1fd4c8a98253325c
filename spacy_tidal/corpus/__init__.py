"""Running a pipeline over more rows than fit in memory: here, in processes, or on a cluster.

For example:

    def count(nlp, texts):  # at the top level of a module, so that it can be pickled
        return sum(len(doc._.identities) for doc in nlp.pipe(texts))

    texts = table.parse(lambda row: row.text(column))
    total = sum(n for _, n in map_chunks(count, texts, PipelineSpec(), Workers(jobs=2)))
"""

from .chunks import Workers, map_chunks
from .pipelines import PipelineSpec
from .progress import Progress

__all__ = ["PipelineSpec", "Progress", "Workers", "map_chunks"]
