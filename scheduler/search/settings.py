"""What a user may set. The options of `solve`, the API's fields and the form derive from it."""

from typing import Literal

from pydantic import Field

from scheduler import limits
from scheduler.basics import InputError, Record


class Strategy(Record):
    """The genetic algorithm's operators, rates and stop rules."""

    population: int | None = Field(
        None,
        ge=1,
        le=limits.POPULATION,
        description="Chromosomes. By default more, the more time there is for each meeting.",
    )
    selection: Literal["tournament", "roulette", "monte_carlo", "truncation"] = Field(
        "tournament", description="How a parent is chosen."
    )
    tournament_size: int = Field(
        3, ge=1, le=limits.POPULATION, description="Chromosomes drawn for a tournament."
    )
    elite: float = Field(
        0.75, ge=0, le=1, description="The fittest share, which stays. Children replace the rest."
    )
    crossover: Literal["cluster", "one_point", "n_point", "uniform"] = Field(
        "cluster", description="How two parents are crossed."
    )
    crossover_points: int = Field(2, ge=1, le=1000, description="Cuts in an N-point crossover.")
    crossover_rate: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The chance that a child has two parents. By default it follows their success.",
    )
    mutation_rate: float = Field(
        0, ge=0, le=1, description="The chance that each gene of a child gets a random start."
    )
    generations: int | None = Field(
        None,
        ge=1,
        le=limits.GENERATIONS,
        description="Search this many generations, in place of a time. A seed then repeats.",
    )
    target: float = Field(0, ge=0, description="Stop when all is placed at this soft cost or less.")
    stagnation: int | None = Field(
        None,
        ge=1,
        le=limits.GENERATIONS,
        description="Once cooled, stop after this many generations without a better timetable.",
    )
    convergence: float | None = Field(
        None, ge=0, description="Once cooled, stop when the mean cost is this close to the lowest."
    )
    first: bool = Field(False, description="Stop when all is placed but what is proven impossible.")

    def check_fits(self, meetings: int) -> None:
        if (self.population or 1) * meetings > limits.GENES:
            most = limits.GENES // meetings
            message = f"With {meetings:,} meetings, the population can be at most {most}."
            raise InputError(message, "population")


class Settings(Strategy):
    seconds: float = Field(10, gt=0, le=limits.SECONDS, description="How long to search.")
    seed: int = Field(0, ge=0, description="Of the random numbers.")
    threads: int | None = Field(None, ge=1, le=1024, description="By default one for each core.")
