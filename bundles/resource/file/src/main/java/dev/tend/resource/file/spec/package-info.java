/** The fields of a file resource, and the rules for them. Depends on the API and the kit. */
@NullMarked
package dev.tend.resource.file.spec;

import org.jspecify.annotations.NullMarked;
