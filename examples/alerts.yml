# Alert rules for Prometheus. The times suit a crawl that runs every night.
groups:
  - name: pagesieve
    rules:
      - alert: SolrDown
        expr: pagesieve_solr_up == 0
        for: 5m
        annotations:
          summary: "Solr does not answer for the index {{ $labels.index }}."

      - alert: SiteFailing
        # One bad night is common, and loses nothing.
        expr: pagesieve_site_state{state="failing"} == 1
        for: 30h
        annotations:
          summary: "{{ $labels.site }} has failed twice. `pagesieve sites status` says why."

      - alert: SiteHeldBack
        expr: pagesieve_site_state{state="held"} == 1
        annotations:
          summary: "{{ $labels.site }} would lose many pages. Look at the site."

      - alert: SiteOverdue
        # This also fires if the timer has stopped.
        expr: >
          time() - pagesieve_site_last_good_crawl_timestamp_seconds
          > pagesieve_site_period_seconds + 3 * 86400
        annotations:
          summary: "{{ $labels.site }} has been due for three days without a good crawl."

      - alert: SiteShrinking
        # A loss too slow for any one crawl to hold back.
        expr: >
          pagesieve_site_relevant_pages < 0.5 * (pagesieve_site_relevant_pages offset 7d > 20)
        annotations:
          summary: "{{ $labels.site }} has half the relevant pages that it had a week ago."

      - alert: JobFailed
        # A crawl fails with any of its sites, and those have the rules above.
        expr: pagesieve_last_job_success{action=~"backup|rescore|watch"} == 0
        annotations:
          summary: "The last {{ $labels.action }} has failed."
