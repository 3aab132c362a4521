/** Finds, reads, decodes and watches the files that a graph is made from. Depends on the API. */
@NullMarked
package dev.tend.gapi.yaml.input;

import org.jspecify.annotations.NullMarked;
