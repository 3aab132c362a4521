/** What the user sees: lines, progress, JSON and pictures. Jackson is private. */
@NullMarked
package dev.tend.cli.show;

import org.jspecify.annotations.NullMarked;
