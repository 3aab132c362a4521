/**
 * Reads and watches the files and the keys of the World that a graph is made from. It depends on
 * the API and on {@code syntax}.
 */
@NullMarked
package dev.tend.gapi.yaml.input;

import org.jspecify.annotations.NullMarked;
