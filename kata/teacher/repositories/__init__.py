"""`kata repo`: the students' repositories, through plain git and the teacher's own credentials."""
