"""The supplier's FMEA scales, as its procedure prints them."""

# The least number of failures in 100,000 parts for each rating. Fewer than the last is a 2.
OCCURRENCE = {10: 10_000, 9: 5000, 8: 2000, 7: 1000, 6: 200, 5: 50, 4: 10, 3: 1}
SEVERITY_BANDS, OCCURRENCE_BANDS, DETECTION_BANDS = (9, 7, 4, 2), (8, 6, 4, 2), (7, 5, 2, 1)
# By severity band, then occurrence band, then detection band. After the AIAG-VDA action priority table.
PRIORITIES = (
    ("HHHH", "HHHH", "HHHM", "HMLL"),
    ("HHHH", "HHHM", "HMMM", "MMLL"),
    ("HHMM", "MMML", "MLLL", "LLLL"),
    ("MMLL", "LLLL", "LLLL", "LLLL"),
)


def occurrence(failures: int, units: int) -> int:
    return next((rating for rating, least in OCCURRENCE.items() if failures * 100_000 >= least * units), 2)


def action_priority(severity: int, occurrence: int, detection: int) -> str:
    def band(rating: int, floors: tuple[int, ...]) -> int:
        return next(index for index, floor in enumerate(floors) if rating >= floor)

    by_detection = PRIORITIES[band(severity, SEVERITY_BANDS)][band(occurrence, OCCURRENCE_BANDS)]
    return by_detection[band(detection, DETECTION_BANDS)]
