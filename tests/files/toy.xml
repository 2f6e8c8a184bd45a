<?xml version="1.0" encoding="UTF-8"?>
<Activities_Timetable>
  <Activity><Id>1</Id><Day>Sunday</Day><Hour>8:00</Hour><Room>101</Room></Activity>
  <Activity><Id>2</Id><Day>Monday</Day><Hour>8:00</Hour><Room>101</Room></Activity>
  <Activity><Id>3</Id><Day>Monday</Day><Hour>9:00</Hour><Room>101</Room></Activity>
  <Activity><Id>4</Id><Day>Sunday</Day><Hour>10:00</Hour><Room></Room></Activity>
  <Activity><Id>6</Id><Day>Tuesday</Day><Hour>8:00</Hour><Room>Sports</Room><Real_Room>Gym</Real_Room><Real_Room>Field</Real_Room></Activity>
  <Activity><Id>7</Id><Day>Monday</Day><Hour>10:00</Hour><Room>Studio</Room></Activity>
  <Activity><Id>8</Id><Day>Monday</Day><Hour>10:00</Hour><Room></Room></Activity>
</Activities_Timetable>
