"""An audit of releases, in words."""

from collections import Counter

from workaday.kernel.errors import excerpt
from workaday.voices.audit import Audit, Finding


def audit_report(audit: Audit) -> str:
    counts = Counter(finding.kind for finding in audit.findings)
    summary = (
        f"{audit.judge} audited {audit.messages} message(s) in {audit.episodes} episode(s): "
        f"{counts['missed']} missed and {counts['wrong']} wrong release(s)."
    )
    unread = f" It gave no usable answer on {counts['unread']} message(s)." if counts["unread"] else ""
    return "\n".join([*map(_line, audit.findings), summary + unread])


def _line(finding: Finding) -> str:
    what = " ".join(filter(None, (finding.kind, finding.topic)))
    how = " (by the classifier)" if finding.classified else " (taken for keywords)" if finding.garbled else ""
    where = f"{finding.episode}, step {finding.step}, to {finding.to}"
    return f"{where}: {what}{how}: {excerpt(finding.text, 200)!r}"
