/** The {@code cron} kind. */
@NullMarked
package dev.tend.resource.cron;

import org.jspecify.annotations.NullMarked;
