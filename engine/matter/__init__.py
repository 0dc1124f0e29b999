"""What the documents of a matter are to each other: parties, dates, amendments and versions."""
