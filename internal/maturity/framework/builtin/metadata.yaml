# Headwater's own framework. It is no standard, and its levels are no certification.
# To adapt it, give it another name and load it with `headwater maturity load FILE`.
name: metadata
title:
  en: Metadata management
  zh: 元数据管理
description:
  en: >-
    How well a team knows, describes and looks after its data. This framework is Headwater's own. It is no standard,
    and its levels are no certification.
  zh: 衡量团队对自身数据的了解、描述与维护程度。本框架由 Headwater 自行编写，不是标准，其等级也不构成认证。

levels:
  - title:
      en: Initial
      zh: 初始
    description:
      en: What is known of the data is in people's heads. Every team starts here.
      zh: 对数据的了解只存在于个人头脑中。每个团队都从这里起步。
  - title:
      en: Basic
      zh: 基础
    description:
      en: Most datasets are in the catalog, with an owner and a description.
      zh: 大多数数据集已进入数据目录，并有负责人和描述。
  - title:
      en: Mature
      zh: 成熟
    description:
      en: >-
        The catalog keeps itself current, lineage reaches columns, and what matters is checked against rules and
        standards.
      zh: 数据目录自动保持最新，血缘细到字段，重要数据按规则和标准接受检查。
  - title:
      en: Closed loop
      zh: 治理与使用闭环
    description:
      en: >-
        Governance and use feed each other. Use decides what is kept and checked, and findings reach those who can
        mend them.
      zh: 治理与使用相互驱动：使用情况决定保留和检查什么，发现的问题能送达可以修复的人。
  - title:
      en: Self-improving
      zh: 自我优化
    description:
      en: Faults are rare and do not return, and the team changes its own rules by what it measures.
      zh: 问题少见且不再复发，团队依据度量结果改进自己的规则。

domains:
  - key: ownership
    title:
      en: Ownership
      zh: 责任归属
    controls:
      - key: OWN-1
        level: 2
        title:
          en: Most datasets have an owner
          zh: 大多数数据集有负责人
        guidance: >-
          Work through the ownership queue, or add a rule for each of your databases. An owner that was only collected
          does not count until a steward assigns it.
        measure: owned
        atLeast: 80%
      - key: OWN-2
        level: 3
        title:
          en: Owners can be reached
          zh: 负责人可以联系到
        guidance: Give each owning team or person an email address, best a shared one that outlasts its members.
        measure: owner-reachable
        atLeast: 95%
      - key: OWN-3
        level: 3
        title:
          en: Important datasets have a business owner
          zh: 重要数据集有业务负责人
        guidance: >-
          Assign the role BUSINESS to whoever decides what the figures mean. That is seldom whoever runs the job.
        measure: important-business-owner
        atLeast: 90%
      - key: OWN-4
        level: 4
        title:
          en: No dataset is without an owner
          zh: 没有无人负责的数据集
        guidance: >-
          Cover every database with an ownership rule, so that a new table has an owner on arrival. Hand over what
          leavers owned.
        measure: owned
        atMost: 0
      - key: OWN-5
        level: 5
        title:
          en: Ownership changes hands before people leave
          zh: 人员离开前完成责任交接
        guidance: >-
          Make a hand-over in the catalog a step of every exit and transfer. Show the checklist, and the dates of the
          last hand-overs beside the dates of leaving.

  - key: inventory
    title:
      en: Inventory
      zh: 资产盘点
    controls:
      - key: INV-1
        level: 2
        title:
          en: Datasets come from their sources
          zh: 数据集由数据源上报
        guidance: >-
          Collect each source. A dataset that only lineage names is either in a source that nobody collects, or a
          misspelt name that needs an alias.
        measure: reported
        atLeast: 80%
      - key: INV-2
        level: 2
        title:
          en: Columns are known
          zh: 字段已知
        guidance: Run a collector, submit the DDL, or have the engine send schemas with its events.
        measure: schema-known
        atLeast: 80%
      - key: INV-3
        level: 3
        title:
          en: The catalog is refreshed by the clock
          zh: 数据目录定时刷新
        guidance: >-
          Give each source a schedule, and mend those whose runs fail. Name the schedules, who is told of a
          failure, and how the platforms without a collector are kept current.
        measure: collected
        atLeast: 90%
        validDays: 180
      - key: INV-4
        level: 3
        title:
          en: Datasets belong to business domains
          zh: 数据集归入业务域
        guidance: Add your databases to domains, so that people can find data by subject and not only by system.
        measure: in-domain
        atLeast: 80%
      - key: INV-5
        level: 4
        title:
          en: Next to nothing is known only by hearsay
          zh: 几乎没有仅被引用的数据集
        guidance: >-
          Go through the datasets that only lineage names. Collect their sources, add aliases, or mend the SQL that
          names them.
        measure: reported
        atLeast: 98%

  - key: meaning
    title:
      en: Meaning
      zh: 业务含义
    controls:
      - key: DOC-1
        level: 2
        title:
          en: Most datasets are described
          zh: 大多数数据集有描述
        guidance: Say in a sentence what one row stands for, and how often it changes. A comment in the source counts.
        measure: described
        atLeast: 60%
      - key: DOC-2
        level: 3
        title:
          en: Nearly all datasets are described
          zh: 几乎所有数据集都有描述
        guidance: Write the comment in the migration that creates a table, so that the description arrives with it.
        measure: described
        atLeast: 90%
      - key: DOC-3
        level: 3
        title:
          en: The columns of important datasets are described
          zh: 重要数据集的字段有描述
        guidance: Give each column its unit, its time zone, and what a null means, where these apply.
        measure: important-columns-described
        atLeast: 80%
      - key: DOC-4
        level: 4
        title:
          en: Important datasets use the glossary
          zh: 重要数据集关联业务术语
        guidance: Link the columns that carry a business figure to its term, directly or through a standard field.
        measure: important-termed
        atLeast: 80%
      - key: DOC-5
        level: 5
        title:
          en: Columns are described as a matter of course
          zh: 字段描述成为常规
        guidance: >-
          Refuse a new column without a comment in code review, and fill the gaps of the old ones as you touch them.
        measure: columns-described
        atLeast: 90%

  - key: lineage
    title:
      en: Lineage
      zh: 数据血缘
    controls:
      - key: LIN-1
        level: 2
        title:
          en: Half of the datasets have lineage
          zh: 半数数据集有血缘
        guidance: Submit your pipelines' SQL, send OpenLineage events, or collect query history.
        measure: linked
        atLeast: 50%
      - key: LIN-2
        level: 3
        title:
          en: Views and dashboards lead back to their inputs
          zh: 视图和看板可追溯到输入
        guidance: Collect the definitions of views, and connect your BI tool.
        measure: derived-traced
        atLeast: 95%
      - key: LIN-3
        level: 3
        title:
          en: Lineage reaches columns
          zh: 血缘细到字段
        guidance: Make the inputs' schemas known, so that a star can be expanded, and have engines send column lineage.
        measure: column-lineage
        atLeast: 80%
      - key: LIN-4
        level: 4
        title:
          en: The pipelines' SQL is understood
          zh: 加工 SQL 均可解析
        guidance: >-
          Read the diagnostics of the statements that could not be analysed. Most need the right dialect, or a value
          for a variable.
        measure: sql-understood
        atLeast: 98%
      - key: LIN-5
        level: 4
        title:
          en: Changes are checked before they are merged
          zh: 变更合并前先做影响检查
        guidance: >-
          Run headwater check in the CI of each repository that changes tables, as a step that must pass. Link the
          configuration, and one run that stopped a change.
      - key: LIN-6
        level: 5
        title:
          en: Nothing is built on deprecated data
          zh: 不再依赖已弃用的数据
        guidance: >-
          Move each reader of a deprecated dataset to its successor, and name that successor in the description.
        measure: no-deprecated-input
        atMost: 0

  - key: standards
    title:
      en: Standards
      zh: 数据标准
    controls:
      - key: STD-1
        level: 3
        title:
          en: Tables belong to a layer
          zh: 数据表归入分层
        guidance: >-
          Say in the standards which databases make up each layer of the warehouse, and what its names look like.
        measure: in-layer
        atLeast: 80%
      - key: STD-2
        level: 4
        title:
          en: Datasets keep to the standards
          zh: 数据集符合标准
        guidance: >-
          Mend the violations that are errors. Where one has to stay for now, waive it with a reason and an end.
        measure: conforming
        atLeast: 90%
      - key: STD-3
        level: 5
        title:
          en: Exceptions are rare
          zh: 例外很少
        guidance: Mend what was waived before its waiver ends. If many need the same waiver, change the standard.
        measure: unwaived
        atLeast: 95%

  - key: quality
    title:
      en: Quality
      zh: 数据质量
    controls:
      - key: QUA-1
        level: 3
        title:
          en: Important tables have quality rules
          zh: 重要数据表有质量规则
        guidance: >-
          Start with a unique key, the columns that must not be null, and the row count. Results of dbt tests count
          too.
        measure: important-checked
        atLeast: 80%
      - key: QUA-2
        level: 3
        title:
          en: Rules run
          zh: 规则确实在运行
        guidance: Run rules on a schedule or after the task that loads the table, and mend those that end in an error.
        measure: rules-run
        atLeast: 90%
      - key: QUA-3
        level: 4
        title:
          en: Late data is noticed
          zh: 数据延迟能被发现
        guidance: Give each important table a freshness rule, with the delay that its readers can bear.
        measure: important-timely
        atLeast: 80%
      - key: QUA-4
        level: 4
        title:
          en: Incidents are taken up within three days
          zh: 质量事件三天内有人响应
        guidance: Send incidents to where the team works, with a webhook, and agree on who acknowledges them.
        measure: incidents-acknowledged
        atLeast: 98%
      - key: QUA-5
        level: 4
        title:
          en: Incidents are closed within a week
          zh: 质量事件一周内关闭
        guidance: >-
          Start at the likely cause that the incident names. If a rule asks too much, change it and do not leave it
          failing.
        measure: incidents-closed
        atLeast: 98%
      - key: QUA-6
        level: 5
        title:
          en: The data passes its rules
          zh: 数据通过质量规则
        guidance: Gate each pipeline on its rules, so that bad rows stop at the first table that they reach.
        measure: rules-pass
        atLeast: 98%
      - key: QUA-7
        level: 5
        title:
          en: Faults do not return
          zh: 问题不再复发
        guidance: >-
          After a second incident on a table, find the cause upstream, mend it there, and add the rule that would have
          caught it.
        measure: incidents-rare
        atLeast: 98%

  - key: use
    title:
      en: Use and cost
      zh: 使用与成本
    controls:
      - key: USE-1
        level: 3
        title:
          en: Use is recorded
          zh: 使用情况有记录
        guidance: Collect the query history of each source, without gaps, for as long as the valuation's window.
        measure: history-covered
        atLeast: 70%
      - key: USE-2
        level: 4
        title:
          en: Importance is agreed
          zh: 重要性已达成共识
        guidance: Give each domain an importance with its users, and single out the datasets that differ from theirs.
        measure: rated
        atLeast: 80%
      - key: USE-3
        level: 4
        title:
          en: Unused data is dealt with
          zh: 闲置数据得到处理
        guidance: >-
          Deprecate each unused dataset, or propose its clean-up. One that is needed though seldom read can be marked
          as important.
        measure: in-use
        atLeast: 90%
      - key: USE-4
        level: 4
        title:
          en: Retention follows use
          zh: 保留期依据使用情况确定
        guidance: Accept, change or reject the advice for each partitioned table once a year.
        measure: advice-decided
        atLeast: 80%
      - key: USE-5
        level: 5
        title:
          en: The team knows what its data costs
          zh: 团队清楚数据的成本
        guidance: Collect sizes, and give each source a price for storage.
        measure: priced
        atLeast: 90%

  - key: practice
    title:
      en: Practice
      zh: 工作机制
    controls:
      - key: PRA-1
        level: 3
        title:
          en: The team has written down how it keeps its metadata
          zh: 团队写明了元数据维护办法
        guidance: >-
          Write one page on what a new dataset needs before others may use it, and who sees to that. Link it from
          where newcomers start.
      - key: PRA-2
        level: 4
        title:
          en: Users of the data are heard
          zh: 听取数据使用者的意见
        guidance: >-
          Give readers one place to report a wrong or missing description or figure. Show what came in over the last
          half year, and what was done.
        validDays: 180
      - key: PRA-3
        level: 5
        title:
          en: The team improves by its own figures
          zh: 团队依据自身度量持续改进
        guidance: >-
          Each quarter, go through the quality report and this assessment, pick a few changes, and check the last
          quarter's by the trend. Link the last two records.
        validDays: 180
