"""Print what a change to a column reaches. It needs only Python's standard library.

HEADWATER_URL=http://127.0.0.1:8080 python3 impact.py shop.order_items price_cents
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import Any

ATTEMPTS = 5
IMPACT = """
query ($name: String!, $column: String!, $after: String) {
  dataset(name: $name) {
    impact(columns: [$column]) {
      complete
      datasets(first: 100, after: $after) {
        nodes { dataset { name } effect }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}
"""


class HeadwaterError(Exception):
    """A failure with a code, such as NOT_FOUND."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


def post(body: bytes) -> Any:
    """Send a request, and again while the server pushes back. That is safe for queries."""
    url = os.environ.get("HEADWATER_URL", "http://127.0.0.1:8080") + "/graphql"
    headers = {
        "Content-Type": "application/json",
        "Authorization": "Bearer " + os.environ.get("HEADWATER_TOKEN", ""),
    }
    request = urllib.request.Request(url, body, headers)
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with urllib.request.urlopen(request, timeout=150) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            if refusal.code in (429, 503) and attempt < ATTEMPTS:
                seconds = refusal.headers.get("Retry-After", "")
                time.sleep(int(seconds) if seconds.isdigit() else attempt)
            elif refusal.headers.get_content_type() == "application/json":
                return json.load(refusal)
            else:
                raise


def query(text: str, **variables: object) -> Any:
    """Return a query's data. An answer with status 200 can have errors too."""
    answer = post(json.dumps({"query": text, "variables": variables}).encode())
    if errors := answer.get("errors"):
        raise HeadwaterError(errors[0]["extensions"]["code"], errors[0]["message"])
    return answer["data"]


def impact_pages(name: str, column: str) -> Iterator[Any]:
    after = None
    while True:
        dataset = query(IMPACT, name=name, column=column, after=after)["dataset"]
        if dataset is None:
            raise HeadwaterError("NOT_FOUND", f"no dataset is named {name}")
        yield dataset["impact"]
        page = dataset["impact"]["datasets"]["pageInfo"]
        if not page["hasNextPage"]:
            return
        after = page["endCursor"]


def main(name: str, column: str) -> None:
    complete = True
    for impact in impact_pages(name, column):
        complete = complete and impact["complete"]
        for reached in impact["datasets"]["nodes"]:
            print(reached["dataset"]["name"], reached["effect"])
    print("complete:", json.dumps(complete))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("give a dataset and a column")
    try:
        main(sys.argv[1], sys.argv[2])
    except (HeadwaterError, OSError) as error:
        sys.exit(str(error))
