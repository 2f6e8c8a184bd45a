"""Words from which the demo's invented people and courses are put together."""

GIVEN_NAMES = (
    "Ada, Amir, Anouk, Bao, Carmen, Dario, Efua, Emil, Farah, Goran, Hana, Idris, Ingrid, Jonas, "
    "Kaveh, Leila, Mateo, Mei, Nadia, Omar, Priya, Renée, Sanna, Tariq, Uma, Viktor, Yuki, Zofia"
).split(", ")

FAMILY_NAMES = (
    "Abara, Bergström, Castell, Dahl, Eriksen, Ferreira, Galanis, Haddad, Ishida, Jovanić, Kaplan, "
    "Lindqvist, Moreau, Nakamura, Oduya, Petrenko, Quiroga, Rahman, Sandoval, Tan, Ulrich, Varga, "
    "Whitlock, Yilmaz, Zeller"
).split(", ")

# For each of two years: three core courses, two with labs, two half-term modules and a workshop.
PROGRAMMES = {
    "CS": (
        "Discrete Mathematics, Logic, Computer Systems, Programming, Web Foundations, "
        "History of Computing, Technical Writing, Team Project",
        "Algorithms, Operating Systems, Probability, Databases, Networks, "
        "Computer Security, Ethics in Computing, Software Studio",
    ),
    "PH": (
        "Mechanics, Calculus, Waves, Measurement, Scientific Computing, "
        "Astronomy, Relativity, Instrument Workshop",
        "Electromagnetism, Quantum Physics, Thermodynamics, Optics, Simulation, "
        "Nuclear Physics, Climate Physics, Research Project",
    ),
    "BI": (
        "Cell Biology, Evolution, General Chemistry, Microscopy, Biostatistics, "
        "Botany, Zoology, Field Methods",
        "Genetics, Ecology, Physiology, Microbiology, Bioinformatics, "
        "Immunology, Marine Life, Experiment Design",
    ),
    "EE": (
        "Circuit Theory, Linear Algebra, Materials, Electronics, Digital Logic, "
        "Energy Systems, Engineering Drawing, Build Workshop",
        "Signals, Control Theory, Power Engineering, Microcontrollers, Circuit Design, "
        "Antennas, Sensors, Robotics Studio",
    ),
    "GE": (
        "Earth History, Geochemistry, Statistics, Mineralogy, Cartography, "
        "Oceans, Volcanoes, Survey Practice",
        "Tectonics, Hydrology, Meteorology, Sedimentology, Remote Sensing, "
        "Glaciers, Natural Hazards, Mapping Project",
    ),
}

BUILDINGS = {"Hall": "Main", "Classroom": "North Wing", "Lab": "Science Centre"}
