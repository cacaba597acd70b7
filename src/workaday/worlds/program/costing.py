"""The supplier's costing standard, as its procedure words it."""

FORMULAS = {
    "material": "blank_mass * aluminium_price - (blank_mass - finished_mass) * scrap_price",
    "bought_parts": "cover_price + 2 * fitting_price",
    "conversion": "cycle_time / 3600 * (machine_rate + labour_rate) + brazing + leak_test",
    "good_part": "(material + bought_parts + conversion) / (process_yield / 100)",
    "overhead": "conversion * overhead_rate / 100",
    "amortisation": "tooling / lifetime_volume",
    "piece_cost": "good_part + overhead + packaging + freight + amortisation",
}
# A record's unit, with the model's unit and how many of those it makes.
CONVERSIONS = {"USD/t": ("USD/kg", 0.001), "g": ("kg", 0.001), "min": ("s", 60), "USD/100": ("USD", 0.01)}
