"""A short invented document to try the app on. scripts/make_sample.py typesets it."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("Harbour Lane lease.pdf")
SAMPLE_QUESTIONS = (
    "How much notice must the tenant give to end the lease early?",
    "What is the monthly rent in 2028?",
    "Who pays for repairs to the roof?",
)
