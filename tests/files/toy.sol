Algebra Aula 0 1
Algebra Aula 0 2
Algebra Aula 1 0
Botany Aula 1 1
Botany Den 2 0
Chess Den 1 2
