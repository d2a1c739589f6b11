# The MySQL engine shares these.
library_sources += files('../databases.c', '../wire.c')
