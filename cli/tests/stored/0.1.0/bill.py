def split(cents: int, people: int) -> list[int]:
    share, left_over = divmod(cents, people)
    return [share + 1] * left_over + [share] * (people - left_over)


def fee(cents: int) -> int:
    return 0 if cents >= 7500 else 499


def gratuity(cents: int) -> int:
    return cents // 10


def check_digit(number: int) -> int:
    return number % 10
