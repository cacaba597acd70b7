"""The demo: every world's policies on a few public seeds, beside a model's stored attempt."""

from pathlib import Path

from workaday.kernel import Key, load_world, read_journal, world_names
from workaday.runs.folder import RunFolder, episode_name
from workaday.runs.progress import Progress
from workaday.runs.rows import Row
from workaday.runs.runner import run_policies

SEEDS = range(1, 6)


def run_demo(out: Path, progress: Progress) -> list[Row]:
    worlds = [load_world(name) for name in world_names()]
    headers = [
        world.header(Key("public"), seed, brief=world.briefs[0], agent=policy.name)
        for world in worlds
        for policy in world.policies
        for seed in SEEDS
    ]
    revisions = {world.name: world.revision for world in worlds}
    earlier = RunFolder(out).settings.get("revisions") if (out / "run.json").exists() else None
    if isinstance(earlier, dict) and earlier.items() <= revisions.items():
        revisions = earlier  # a world installed since then is simply added
    with RunFolder.writing(out, {"command": "demo", "revisions": revisions}) as folder:
        run_policies(folder, headers, 1, progress)
        for record in [read_journal(world.sample) for world in worlds if world.sample]:
            if episode_name(record.header) not in folder.episodes():
                folder.add_row(folder.result_of(folder.restore(record)))
        return folder.rows()
