/** Tests of the plugin host, on a Felix that Pax Exam starts in this process. */
package dev.tend.itests.felix;
