from study.results import Filters, read_results


def read_records(database, unfinished):
    return (result.record for result in read_results(database, Filters(unfinished=unfinished)))
