"""Reads the words of many texts in their order, a batch at a time, as arrays of numbers."""

from collections.abc import Iterable, Iterator

from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.text.numbering import Occurrences
from lsa_port.text.sentences import Passages
from lsa_port.text.tokenizer import Tokenizer

# Large batches share out better among threads, but a batch takes 30 times its size in memory. So
# each is a share of the text before it, within bounds.
_BYTES_IN_FIRST_BATCH = 2**19
_BYTES_IN_BATCH = 2**22
_SHARE_IN_BATCH = 1 / 64
# Reading and holding even an empty text costs as much as this many characters do.
_COST_OF_TEXT = 64
_BYTES_BETWEEN_REPORTS = 2**18
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4


class WordStream:
    """Finds the `Tokenizer.words` of texts, and numbers them in ``words``.

    Given the ``passages`` of the texts, it tells the passage of each word in place of its text.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        progress: Progress | None,
        stage: str,
        passages: Passages | None = None,
    ) -> None:
        self._passages = passages
        self._reader = tokenizer.rules.word_reader()
        self.words = self._reader.words
        self._longest_ngram = tokenizer.ngram_sizes[-1]
        self._progress = check_progress(progress)
        self._stage = stage
        self._done = 0.0

    def occurrences(self, texts: Iterable[str], total: int) -> Iterator[Occurrences]:
        """The words of each batch of texts. ``total`` is the number of texts, for progress."""
        with counting_pool() as pool:
            yield from self.read(texts, total, pool)

    def read(self, texts: Iterable[str], total: int, pool: ThreadPool) -> Iterator[Occurrences]:
        """As `occurrences`, on the threads of a ``pool`` that does other work too."""
        self._report()
        end = 0
        for found in pool.map_ahead(self._reader.unpack, self._pack_batches(texts, total)):
            start, end = end, end + len(found.per_text)
            document = None if self._passages is None else self._passages.document[start:end]
            yield self._reader.number(found, document, self._report)
        self._progress(self._stage, 1.0)

    def _report(self) -> None:
        self._progress(self._stage, self._done)

    def _pack_batches(self, texts: Iterable[str], total: int) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = unreported = earlier = 0
        enough = min(_BYTES_IN_FIRST_BATCH, _BYTES_IN_BATCH)
        reader, passages = self._reader, self._passages
        bounds = [] if passages is None else passages.bounds.tolist()
        for done, text in enumerate(texts, 1):
            if passages is None:
                batch.append(reader.pack(text))
            else:
                starts = passages.start[bounds[done - 1] : bounds[done]]
                batch += reader.pack_passages(text, starts.tolist())
            cost = (len(text) + _COST_OF_TEXT) * self._longest_ngram
            size += cost
            unreported += cost
            if unreported >= _BYTES_BETWEEN_REPORTS:
                self._done = done / max(total, done)
                self._report()
                unreported = 0
            if size >= enough:
                yield batch
                earlier += size
                batch, size = [], 0
                enough = min(max(enough, int(earlier * _SHARE_IN_BATCH)), _BYTES_IN_BATCH)
        yield batch


def counting_pool() -> ThreadPool:
    """The threads that share the work of counting."""
    return ThreadPool(min(thread_count(), _MOST_THREADS))
