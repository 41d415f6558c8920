/** Scratch arrays and arithmetic for the batch calls, scalar or in vector lanes. */
package io.bloomline.batch;
