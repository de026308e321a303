"""What a respondent asks outside the questionnaire: news of airtime, and a way to a person."""
