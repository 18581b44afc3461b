"""A Prefect flow that does nothing: the price of using Prefect at all."""

from prefect import flow


@flow
def empty() -> None:
    """Do nothing."""


if __name__ == "__main__":
    empty()
