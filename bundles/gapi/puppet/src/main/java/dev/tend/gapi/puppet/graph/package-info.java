/** Turns Puppet's relationships, containment and manifest order into edges. */
@NullMarked
package dev.tend.gapi.puppet.graph;

import org.jspecify.annotations.NullMarked;
