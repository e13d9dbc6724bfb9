/* What every part of probebox leans on. */
#ifndef CORE_BASE_BASE_H
#define CORE_BASE_BASE_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"

#include "core/base/bytes.h"
#include "core/base/memory.h"
#include "core/base/report.h"
#include "core/base/text.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
