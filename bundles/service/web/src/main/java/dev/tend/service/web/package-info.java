/** The live page. Depends on the engine and on control; Cytoscape.js and dagre are bundled. */
@NullMarked
package dev.tend.service.web;

import org.jspecify.annotations.NullMarked;
