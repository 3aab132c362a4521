/**
 * How the cluster's URLs and stored documents are written as text. It depends on the API and the
 * kit.
 */
@NullMarked
package dev.tend.world.cluster.format;

import org.jspecify.annotations.NullMarked;
