/* Nearly every file includes these, and parsing them once halves the time of the build. */
#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <pthread.h>
