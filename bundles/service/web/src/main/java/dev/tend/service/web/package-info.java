/**
 * A read-only page with the live graph. Depends on the engine and on control; Cytoscape.js and
 * dagre lie in the bundle.
 */
@NullMarked
package dev.tend.service.web;

import org.jspecify.annotations.NullMarked;
