"""Reading every post for its reports, and keeping the result current."""
