"""The exports of Untis: GPU text files and XML."""

from scheduler.formats.untis.gpu import read_gpu_files
from scheduler.formats.untis.xml_export import read_untis_xml

__all__ = ["read_gpu_files", "read_untis_xml"]
