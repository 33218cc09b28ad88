"""Web search for specialists. Only a short query leaves the system, and what comes back is evidence, never canon."""
