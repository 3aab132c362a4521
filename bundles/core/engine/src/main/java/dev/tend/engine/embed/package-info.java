/** Runs the engine in a plain Java program, with Tend's jars on the class path and no OSGi. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.engine.embed;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
