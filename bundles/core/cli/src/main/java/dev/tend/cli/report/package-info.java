/** What only the command line shows, such as plans. Uses no other package of this bundle. */
@NullMarked
package dev.tend.cli.report;

import org.jspecify.annotations.NullMarked;
