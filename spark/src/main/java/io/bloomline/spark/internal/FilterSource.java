package io.bloomline.spark.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;
import scala.jdk.javaapi.CollectionConverters;

/** The data source behind {@code df.write.format("bloomline")}. Spark finds it through {@code META-INF/services}. */
public final class FilterSource implements CreatableRelationProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "bloomline";
    }

    @Override
    public BaseRelation createRelation(
            SQLContext context, SaveMode mode, Map<String, String> given, Dataset<Row> data) {
        WriteOptions options = new WriteOptions(CollectionConverters.asJava(given));
        ClusterBuild build = options.buildOf(data);
        try {
            FilterPath file = FilterPath.of(data.sparkSession(), options.path());
            if (mode == SaveMode.Overwrite || !file.exists()) {
                build.publish(file, options.allowsEmpty());
            } else if (mode != SaveMode.Ignore) {
                throw new IllegalArgumentException(file + " already exists"
                        + (mode == SaveMode.Append ? ", and Spark cannot append to a filter" : "")
                        + ": to replace it, write all of the keys with mode(\"overwrite\")");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return new BaseRelation() {
            @Override
            public SQLContext sqlContext() {
                return context;
            }

            @Override
            public StructType schema() {
                return data.schema();
            }
        };
    }
}
