"""PyTorch's side of the benchmark: answers each line {"text", "runs"} with a line.

Only the forward pass and the pooling are timed, on one thread. Tokenizing and
the bookkeeping of sentence-transformers are left out, which favours PyTorch.
"""

import json
import sys
import time

import torch
from sentence_transformers import SentenceTransformer


def main() -> None:
    """Serve standard input until it closes. Arguments: the model's name and revision."""
    name, revision = sys.argv[1:]
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    model = SentenceTransformer(name, revision=revision, device="cpu").eval()
    bert = model.transformers_model
    assert bert is not None
    for line in sys.stdin:
        request = json.loads(line)
        text, runs = request["text"], request["runs"]
        vector = model.encode(text)  # also warms the caches
        ids = model.tokenizer(
            text, truncation=True, max_length=128, return_tensors="pt"
        )["input_ids"]
        with torch.inference_mode():
            start = time.thread_time()
            for _ in range(runs):
                bert(input_ids=ids).last_hidden_state.mean(dim=1)
            seconds = time.thread_time() - start
        reply = {
            "ms": 1000 * seconds / runs,
            "tokens": ids.shape[1],
            "vector": vector.tolist(),
            "version": torch.__version__,
        }
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
