package io.bloomline.spark;

import io.bloomline.spark.internal.MightContain;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Tuple3;
import scala.runtime.BoxedUnit;

/**
 * Adds the SQL function {@code bloomline_might_contain(path, key [, key ...])}, which answers as {@link
 * SparkFilters#mightContain} does. Name this class in {@code spark.sql.extensions} before the session starts.
 */
public final class BloomlineExtensions implements SparkSessionExtensionsProvider {
    private static final String USAGE = "_FUNC_(path, key [, key ...]) - Returns false if the key is certainly not in"
            + " the Bloomline filter at the path, null if the key is null, and otherwise true.";

    /** Spark creates the instance. */
    public BloomlineExtensions() {}

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        ExpressionInfo help = new ExpressionInfo(
                MightContain.class.getName(), null, MightContain.NAME, USAGE, "", "", "", "", "", "", "");
        extensions.injectFunction(
                new Tuple3<>(new FunctionIdentifier(MightContain.NAME), help, MightContain::fromSqlArguments));
        return BoxedUnit.UNIT;
    }
}
