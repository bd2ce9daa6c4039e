"""From a ranking to a decision: rules, lotteries, grades, a record and feedback."""
