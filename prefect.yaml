# For people who have a Prefect work pool; `wordle nightly` needs none of this.
# Install the project where the pool's workers run, set the pool's name and `artifacts`, then:
#
#     prefect deploy --name nightly
name: wordle-pipeline

# The flow comes from the installed package, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

deployments:
  - name: nightly
    entrypoint: wordle_pipeline.flows.build.wordle_build
    schedules:
      - cron: "0 3 * * *"
        timezone: UTC
    concurrency_limit: 1
    parameters:
      lists: original
      # Not a relative path: a worker runs each flow in a temporary folder.
      artifacts: ~/wordle-artifacts
    work_pool:
      name: default
      job_variables:
        env:
          DO_NOT_TRACK: "1"
          PREFECT_SERVER_ANALYTICS_ENABLED: "false"
