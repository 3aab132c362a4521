/** What several kinds would each write. It is copied into their bundles, and sees the API alone. */
@NullMarked
package dev.tend.parts;

import org.jspecify.annotations.NullMarked;
